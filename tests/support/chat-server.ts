// An OpenAI-compatible server on loopback. It ends with the test.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const completion = (content, finish_reason = "stop") => ({
  body: { choices: [{ message: { content }, finish_reason }] },
});

export const sentenceIn = ({ content }) => content.split("\n\n")[1];

/** `reply` gives `{ status, statusText, headers, body }`, or nothing for the sentence in capitals. */
export async function startChatServer(reply = () => undefined) {
  const chat = { requests: [], mostAtOnce: 0 };
  let open = 0;
  const server = createServer(async (incoming, response) => {
    chat.mostAtOnce = Math.max(chat.mostAtOnce, ++open);
    const body = await json(incoming);
    const { url, headers: given } = incoming;
    const sentence = sentenceIn(body.messages.at(-1));
    const request = { url, body, sentence, authorization: given.authorization, time: performance.now() };
    const answer = (await reply(request, chat.requests.push(request))) ?? completion(sentence.toUpperCase());
    open--;
    response.writeHead(answer.status ?? 200, answer.statusText, answer.headers).end(JSON.stringify(answer.body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return Object.assign(chat, { endpoint: `http://127.0.0.1:${server.address().port}/v1` });
}
