// A zod schema as the rows of a table.
import { z } from "zod";
import { code, prose, table } from "./markdown.ts";

export type OptionRow = [name: string, takes: string, byDefault: string, meaning: string];

export const optionTable = (rows: OptionRow[]) => table(["Option", "Takes", "Default", "Meaning"], rows);

const handleTypes = ["corpus", "splits", "text", "dictionary", "vocabulary", "segmenter", "vectors", "model", "system"];

export const literal = (value: unknown) =>
  code(
    JSON.stringify(value)
      .replace(/"(\w+)":/g, "$1: ")
      .replaceAll(",", ", "),
  );

function numberType(schema: z.ZodNumber): string {
  const { type, minimum, maximum, exclusiveMinimum, exclusiveMaximum } = z.toJSONSchema(schema);
  const bounds = Object.entries({ "≥": minimum, ">": exclusiveMinimum, "≤": maximum, "<": exclusiveMaximum })
    .filter(([, bound]) => typeof bound === "number" && Math.abs(bound) < Number.MAX_SAFE_INTEGER)
    .map(([sign, bound]) => ` ${sign} ${bound}`);
  return `${type}${bounds.join(" and")}`;
}

/** Such a schema is only a function, so it is asked which handles it takes. */
function handleType(schema: z.ZodType): string {
  const taken = handleTypes.filter((type) => schema.safeParse({ type }).success);
  if (taken.length === 0 || taken.length === handleTypes.length) return "a step's result";
  const handles = taken.map((type) => code(type[0]!.toUpperCase() + type.slice(1)));
  return [...(schema.safeParse(1).success ? ["number"] : []), ...handles].join(" or ");
}

function typeOf(schema: z.core.$ZodType): string {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case "optional":
    case "default":
    case "prefault":
    case "readonly":
      return typeOf(def.innerType);
    case "pipe":
      return typeOf(def.in instanceof z.ZodTransform ? def.out : def.in);
    case "union":
      return [...new Set(def.options.map(typeOf))].join(", or ");
    case "enum":
      return Object.values(def.entries).map(literal).join(", ");
    case "literal":
      return def.values.map(literal).join(", ");
    case "array":
      return `list of ${typeOf(def.element)}`;
    case "tuple":
      return `list of ${def.items.length}, each ${typeOf(def.items[0]!)}`;
    case "object":
      return code(`{ ${Object.keys(def.shape).join(", ")} }`);
    case "record":
      if (def.keyType instanceof z.ZodEnum) return code(`{ ${def.keyType.options.join(", ")} }`);
      return `object of ${typeOf(def.valueType)}`;
    case "number":
      return numberType(schema as z.ZodNumber);
    case "custom":
      return handleType(schema as z.ZodType);
    case "lazy":
      return "JSON values";
    default:
      return def.type;
  }
}

function defaultOf(schema: z.ZodType): string {
  if (schema instanceof z.ZodPipe) return defaultOf(schema.in as z.ZodType);
  const { success, data } = schema.safeParse(undefined);
  if (!success) return "required";
  return data === undefined ? "" : literal(data);
}

/** The objects that an option may be. */
function objectsIn(schema: z.core.$ZodType): z.ZodObject[] {
  if (schema instanceof z.ZodObject) return [schema];
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "union") return def.options.flatMap(objectsIn);
  if (def.type === "pipe") return [def.in, def.out].flatMap(objectsIn);
  return "innerType" in def ? objectsIn(def.innerType) : [];
}

/** The fields of an option that is an object get rows too, if they have a description or a default. */
export function optionRows(schema: z.ZodObject, prefix = ""): OptionRow[] {
  return Object.entries<z.ZodType>(schema.shape).flatMap(([name, option]): OptionRow[] => {
    const inner = objectsIn(option).flatMap((object) => optionRows(object, `${prefix}${name}.`));
    return [
      [code(prefix + name), typeOf(option), defaultOf(option), prose(option.description)],
      ...inner.filter(([, , byDefault, meaning]) => meaning !== "" || byDefault.startsWith("`")),
    ];
  });
}
