// SentencePiece's .model format. The field numbers are those of its sentencepiece_model.proto.
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { Lexicons } from "../segment/segmenter.ts";
import { FIRST_BYTE_ID, FIRST_LEARNT_ID, UNKNOWN_ID } from "./pieces.ts";
import { Tokenizer } from "./tokenizer.ts";

const MODEL = { piece: 1, trainer: 2, normalizer: 3 };
const PIECE = { text: 1, score: 2, type: 3 };
const PIECE_TYPE = { normal: 1, unknown: 2, control: 3, userDefined: 4, byte: 6 };
const TRAINER = { name: 2, modelType: 3, size: 4, characterCoverage: 10, byteFallback: 35 };
const NORMALIZER = { name: 1, addDummyPrefix: 3, removeExtraWhitespace: 4 };
const MODEL_TYPE = { bpe: 2, word: 3 };
/** The name of a model that needs its segmenter, without which it would silently give other ids. */
const SEGMENTED = "segmented";

const { Varint, Bit32, LengthDelimited } = WireType;

function pieceType(id: number, isTag: boolean): number {
  if (isTag) return PIECE_TYPE.userDefined;
  if (id === UNKNOWN_ID) return PIECE_TYPE.unknown;
  if (id < FIRST_BYTE_ID) return PIECE_TYPE.control;
  return id < FIRST_LEARNT_ID ? PIECE_TYPE.byte : PIECE_TYPE.normal;
}

export function serializeModel(tokenizer: Tokenizer): Uint8Array {
  const tags = new Set(tokenizer.tags);
  const writer = new BinaryWriter();
  for (let id = 0; id < tokenizer.size; id++) {
    writer.tag(MODEL.piece, LengthDelimited).fork();
    writer.tag(PIECE.text, LengthDelimited).string(tokenizer.piece(id));
    writer.tag(PIECE.score, Bit32).float(Math.min(0, FIRST_LEARNT_ID - id));
    writer.tag(PIECE.type, Varint).int32(pieceType(id, tags.has(tokenizer.piece(id))));
    writer.join();
  }
  writer.tag(MODEL.trainer, LengthDelimited).fork();
  if (tokenizer.rules.lexicons) writer.tag(TRAINER.name, LengthDelimited).string(SEGMENTED);
  writer.tag(TRAINER.modelType, Varint).int32(tokenizer.rules.wholeWords ? MODEL_TYPE.word : MODEL_TYPE.bpe);
  writer.tag(TRAINER.size, Varint).int32(tokenizer.size);
  writer.tag(TRAINER.characterCoverage, Bit32).float(1);
  writer.tag(TRAINER.byteFallback, Varint).bool(true);
  writer.join();
  writer.tag(MODEL.normalizer, LengthDelimited).fork();
  writer.tag(NORMALIZER.name, LengthDelimited).string("identity");
  writer.tag(NORMALIZER.addDummyPrefix, Varint).bool(true);
  writer.tag(NORMALIZER.removeExtraWhitespace, Varint).bool(false);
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

/** Buffer keeps a leading U+FEFF, which TextDecoder would drop. */
const textOf = (piece: Uint8Array) => fieldsOf(piece, PIECE.text, (reader) => Buffer.from(reader.bytes()).toString());

const isTag = (piece: Uint8Array) =>
  fieldsOf(piece, PIECE.type, (reader) => reader.int32())[0] === PIECE_TYPE.userDefined;

/** Throws unless `serializeModel` could have written the file: other models would silently give other ids. */
export function parseModel(model: Uint8Array, readLexicons?: () => Lexicons): Tokenizer {
  const learnt = fieldsOf(model, MODEL.piece, (reader) => reader.bytes()).slice(FIRST_LEARNT_ID);
  const [trainer = new Uint8Array()] = fieldsOf(model, MODEL.trainer, (reader) => reader.bytes());
  const [name] = fieldsOf(trainer, TRAINER.name, (reader) => reader.string());
  const [type] = fieldsOf(trainer, TRAINER.modelType, (reader) => reader.int32());
  const tokenizer = new Tokenizer(learnt.flatMap(textOf), learnt.filter(isTag).flatMap(textOf), {
    lexicons: name === SEGMENTED ? readLexicons?.() : undefined,
    wholeWords: type === MODEL_TYPE.word || undefined,
  });
  if (Buffer.compare(serializeModel(tokenizer), model) !== 0) throw new Error("Not a model in Kunar's layout.");
  return tokenizer;
}
