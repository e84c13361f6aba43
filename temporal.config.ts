// Read from the folder in which `kunar` is run. The file is optional, and so is each setting.
import { defineConfig } from "kunar";

export default defineConfig({
  // A Temporal cluster. Without it, Kunar starts a local server of its own.
  // address: "localhost:7233",
  // namespace: "default",
  // taskQueue: "kunar",
  // tls: { ca: "ca.pem", cert: "client.pem", key: "client-key.pem" }, // or true
  // apiKey: process.env.TEMPORAL_API_KEY,
  //
  // The work that this machine takes from a cluster. With none, `kunar run` only submits.
  // queues: ["data", "models"],
  //
  // "auto" (the first NVIDIA card, if there is one), "cpu", "cuda" or "cuda:N".
  // device: "auto",
  // devices: ["cuda:0", "cuda:1"],
  //
  // Trainings share these; by default, every core of the machine. `threads` fixes each one's share.
  // cores: 4,
  // threads: 2,
  //
  // A folder on a local disk for the local server's database.
  // database: "/scratch",
  //
  // Installations to use instead of those that Kunar downloads.
  // temporal: "/usr/local/bin/temporal",
  // pytorch: "/opt/venv/lib/python3.12/site-packages/torch",
  //
  // Where `opus` asks for corpora. KUNAR_OPUS_API overrides it.
  // opusApi: "https://opus.nlpl.eu/opusapi/",
  //
  // Where `pretrained` finds models. HF_ENDPOINT overrides it. Export any token as HF_TOKEN.
  // modelHub: "https://huggingface.co",
  //
  // An OpenAI-compatible server for `languageModel`, which sends it your text. Export any key as KUNAR_LLM_KEY.
  // languageModel: { endpoint: "http://127.0.0.1:8080/v1", model: "my-model", concurrency: 4 },
  //
  // How long the background worker and server stay with nothing to do.
  // idleSeconds: 30,
  //
  // How long a worker may be silent before its steps go to another.
  // silenceSeconds: 30,
});
