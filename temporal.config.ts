// Read from the folder in which `kunar` is run. The file is optional, and so is each setting.
import { defineConfig } from "kunar";

export default defineConfig({
  // A Temporal cluster. Without it, Kunar starts a local server of its own.
  // address: "localhost:7233",
  // namespace: "default",
  // taskQueue: "kunar",
  //
  // "auto" (the first NVIDIA card, if there is one), "cpu", "cuda" or "cuda:N".
  // device: "auto",
  //
  // A training takes all of these; by default, every core of the machine.
  // cores: 4,
  //
  // Installations to use instead of those that Kunar downloads.
  // temporal: "/usr/local/bin/temporal",
  // pytorch: "/opt/venv/lib/python3.12/site-packages/torch",
  //
  // Where `opus` asks for corpora. KUNAR_OPUS_API overrides it.
  // opusApi: "https://opus.nlpl.eu/opusapi/",
  //
  // An OpenAI-compatible server for `languageModel`, which sends it your text. Export any key as KUNAR_LLM_KEY.
  // languageModel: { endpoint: "http://127.0.0.1:8080/v1", model: "my-model", concurrency: 4 },
  //
  // How long the background worker and server stay with nothing to do.
  // idleSeconds: 30,
});
