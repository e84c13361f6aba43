// SentencePiece's .model format. The field numbers are those of its sentencepiece_model.proto.
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { Lexicons } from "../segment/segmenter.ts";
import { FIRST_BYTE_ID, FIRST_LEARNT_ID, SPACE_MARK, UNKNOWN_ID } from "./pieces.ts";
import { Tokenizer } from "./tokenizer.ts";
import type { Unigram } from "./unigram.ts";

const MODEL = { piece: 1, trainer: 2, normalizer: 3 };
const PIECE = { text: 1, score: 2, type: 3 };
const PIECE_TYPE = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 };
const TRAINER = { name: 2, modelType: 3, size: 4, characterCoverage: 10, spaceAsSuffix: 24, byteFallback: 35 };
const NORMALIZER = { name: 1, characterMap: 2, addDummyPrefix: 3, removeExtraWhitespace: 4 };
const MODEL_TYPE = { unigram: 1, bpe: 2, word: 3 };
/** The name of a model that needs its segmenter, without which it would silently give other ids. */
const SEGMENTED = "segmented";

const { Varint, Bit32, LengthDelimited } = WireType;

function pieceType(id: number, isTag: boolean): number {
  if (isTag) return PIECE_TYPE.userDefined;
  if (id === UNKNOWN_ID) return PIECE_TYPE.unknown;
  if (id < FIRST_BYTE_ID) return PIECE_TYPE.control;
  return id < FIRST_LEARNT_ID ? PIECE_TYPE.byte : PIECE_TYPE.normal;
}

interface Piece {
  text: string;
  score: number;
  type: number;
}

/** A unigram model's pieces that have no id come last, past its size. */
function piecesOf(tokenizer: Tokenizer): Piece[] {
  const tags = new Set(tokenizer.tags);
  const pieces = Array.from({ length: tokenizer.size }, (_, id) => {
    const text = tokenizer.piece(id);
    return { text, score: Math.min(0, FIRST_LEARNT_ID - id), type: pieceType(id, tags.has(text)) };
  });
  const scores = tokenizer.rules.unigram?.scores;
  if (!scores) return pieces;
  const unlisted = new Map(scores);
  for (const piece of pieces.slice(FIRST_LEARNT_ID)) {
    piece.score = scores.get(piece.text) ?? 0;
    if (!unlisted.delete(piece.text) && piece.type === PIECE_TYPE.normal) piece.type = PIECE_TYPE.unused;
  }
  return [...pieces, ...Array.from(unlisted, ([text, score]) => ({ text, score, type: PIECE_TYPE.normal }))];
}

export function serializeModel(tokenizer: Tokenizer): Uint8Array {
  const { unigram, wholeWords } = tokenizer.rules;
  const writer = new BinaryWriter();
  for (const { text, score, type } of piecesOf(tokenizer)) {
    writer.tag(MODEL.piece, LengthDelimited).fork();
    writer.tag(PIECE.text, LengthDelimited).string(text);
    writer.tag(PIECE.score, Bit32).float(score);
    writer.tag(PIECE.type, Varint).int32(type);
    writer.join();
  }
  writer.tag(MODEL.trainer, LengthDelimited).fork();
  if (tokenizer.rules.lexicons) writer.tag(TRAINER.name, LengthDelimited).string(SEGMENTED);
  writer.tag(TRAINER.modelType, Varint).int32(MODEL_TYPE[unigram ? "unigram" : wholeWords ? "word" : "bpe"]);
  writer.tag(TRAINER.size, Varint).int32(tokenizer.size);
  writer.tag(TRAINER.characterCoverage, Bit32).float(1);
  writer.tag(TRAINER.byteFallback, Varint).bool(unigram?.spellsInBytes ?? true);
  writer.join();
  writer.tag(MODEL.normalizer, LengthDelimited).fork();
  writer.tag(NORMALIZER.name, LengthDelimited).string(unigram?.characterMap.length ? "user_defined" : "identity");
  if (unigram) writer.tag(NORMALIZER.characterMap, LengthDelimited).bytes(unigram.characterMap);
  writer.tag(NORMALIZER.addDummyPrefix, Varint).bool(true);
  writer.tag(NORMALIZER.removeExtraWhitespace, Varint).bool(unigram !== undefined);
  return writer.join().finish();
}

function fieldsOf<Value>(message: Uint8Array, wanted: number, read: (reader: BinaryReader) => Value): Value[] {
  const fields: Value[] = [];
  for (const reader = new BinaryReader(message); reader.pos < reader.len; ) {
    const [field, wireType] = reader.tag();
    if (field === wanted) fields.push(read(reader));
    else reader.skip(wireType, field);
  }
  return fields;
}

const integerIn = (message: Uint8Array, field: number) => fieldsOf(message, field, (reader) => reader.int32())[0];

const partOf = (message: Uint8Array, field: number) =>
  fieldsOf(message, field, (reader) => reader.bytes())[0] ?? new Uint8Array();

function piecesIn(model: Uint8Array): Piece[] {
  return fieldsOf(model, MODEL.piece, (reader) => reader.bytes()).map((piece) => ({
    // Buffer keeps a leading U+FEFF, which TextDecoder would drop.
    text: Buffer.from(partOf(piece, PIECE.text)).toString(),
    score: fieldsOf(piece, PIECE.score, (reader) => reader.float())[0] ?? 0,
    type: integerIn(piece, PIECE.type) ?? PIECE_TYPE.normal,
  }));
}

function unigramOf(model: Uint8Array, pieces: Piece[]): Unigram {
  const used = pieces.filter(({ type }) => type === PIECE_TYPE.normal || type === PIECE_TYPE.userDefined);
  return {
    scores: new Map(used.map(({ text, score }) => [text, score])),
    characterMap: new Uint8Array(partOf(partOf(model, MODEL.normalizer), NORMALIZER.characterMap)),
    spellsInBytes: integerIn(partOf(model, MODEL.trainer), TRAINER.byteFallback) === 1,
  };
}

/** Throws unless `serializeModel` could have written the file: other models would silently give other ids. */
export function parseModel(model: Uint8Array, readLexicons?: () => Lexicons): Tokenizer {
  const pieces = piecesIn(model);
  const trainer = partOf(model, MODEL.trainer);
  const [name] = fieldsOf(trainer, TRAINER.name, (reader) => reader.string());
  const type = integerIn(trainer, TRAINER.modelType);
  const learnt = pieces.slice(FIRST_LEARNT_ID, integerIn(trainer, TRAINER.size));
  const textsOf = (chosen: Piece[]) => chosen.map(({ text }) => text);
  const tags = learnt.filter((piece) => piece.type === PIECE_TYPE.userDefined);
  const tokenizer = new Tokenizer(textsOf(learnt), textsOf(tags), {
    lexicons: name === SEGMENTED ? readLexicons?.() : undefined,
    wholeWords: type === MODEL_TYPE.word || undefined,
    unigram: type === MODEL_TYPE.unigram ? unigramOf(model, pieces) : undefined,
  });
  if (Buffer.compare(serializeModel(tokenizer), model) !== 0) throw new Error("Not a model in Kunar's layout.");
  return tokenizer;
}

/** A unigram model that SentencePiece itself wrote. Its ids are not kept. */
export function parsePublishedModel(model: Uint8Array): Unigram {
  const [trainer, normalizer] = [partOf(model, MODEL.trainer), partOf(model, MODEL.normalizer)];
  const unigram = unigramOf(model, piecesIn(model));
  if (!unigram.scores.has(SPACE_MARK) || normalizer.length === 0) throw new Error("it is not a SentencePiece model");
  if ((integerIn(trainer, TRAINER.modelType) ?? MODEL_TYPE.unigram) !== MODEL_TYPE.unigram)
    throw new Error("it is not a unigram model, and Kunar reads no other");
  const isOff = (field: number) => integerIn(normalizer, field) === 0;
  if (
    isOff(NORMALIZER.addDummyPrefix) ||
    isOff(NORMALIZER.removeExtraWhitespace) ||
    integerIn(trainer, TRAINER.spaceAsSuffix)
  )
    throw new Error("it treats spaces otherwise than SentencePiece does by default");
  return unigram;
}
