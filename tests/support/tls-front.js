// Stands before a Temporal server as a hosted one's gateway does: wants TLS, a client certificate and an API key.
// Prints its port, and ends when its standard input does.
import { readFileSync } from "node:fs";
import { connect, constants, createSecureServer } from "node:http2";
import { join } from "node:path";

const [folder, host, upstream, apiKey] = process.argv.slice(2);
const pem = (name) => readFileSync(join(folder, `${name}.pem`));
const server = createSecureServer({
  key: pem("server-key"),
  cert: pem("server"),
  ca: pem("client"),
  requestCert: true,
});
const back = connect(`http://${upstream}`).on("error", () => process.exit());

server.on("stream", (stream, { ":scheme": _, ":authority": __, ...headers }) => {
  stream.on("error", () => {});
  if (headers.authorization !== `Bearer ${apiKey}`) {
    const refusal = { "content-type": "application/grpc", "grpc-status": "16", "grpc-message": "wrong key" };
    return stream.respond(refusal, { endStream: true });
  }
  const request = back.request(headers).on("error", () => stream.close());
  let trailers = {};
  request.on("trailers", (received) => {
    trailers = received;
  });
  request.on("response", (response, flags) => {
    if (stream.destroyed || stream.closed) return;
    const endStream = Boolean(flags & constants.NGHTTP2_FLAG_END_STREAM);
    stream.respond(response, { endStream, waitForTrailers: !endStream });
    if (!endStream) request.pipe(stream);
  });
  stream.on("wantTrailers", () => stream.sendTrailers(trailers));
  stream.on("close", () => request.close(constants.NGHTTP2_CANCEL));
  stream.pipe(request);
});

server.listen(0, host, () => console.log(server.address().port));
process.stdin.on("end", () => process.exit()).resume();
