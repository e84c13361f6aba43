// Words of Swiss Standard German as federal law has them, each with the word that Germany uses.
// A language model wrote this list, and no speaker has checked it. Its choice follows counts in training text, not in a
// test set. Where a word has several standard words, the first makes the twin; where a standard word has several Swiss
// ones, the first replaces it. Both words of a pair have the same gender, except where a comment says otherwise.

type Pair = [swiss: string, standard: string];

/** Each Swiss ending with the standard ending in the same place. */
const inflect = (swiss: string, standard: string, endings: string[], standardEndings = endings): Pair[] =>
  endings.map((ending, index) => [swiss + ending, standard + standardEndings[index]]);

const adjective = (swiss: string, standard: string) => inflect(swiss, standard, ["", "e", "em", "en", "er", "es"]);
const feminine = (swiss: string, standard: string) => inflect(swiss, standard, ["", "en"]);
const person = (swiss: string, standard: string) => inflect(swiss, standard, ["", "s", "n", "in", "innen"]);
const neuterOrMasculine = (swiss: string, standard: string) => inflect(swiss, standard, ["", "s", "es", "e", "en"]);
const verb = (swiss: string, standard: string) => inflect(swiss, standard, ["en", "t", "te", "ten"]);

export const helvetisms: Pair[] = [
  ["innert", "innerhalb"],
  ["vorgängig", "vorher"],
  ["vorgängig", "zuvor"],
  ["vorgängig", "vorab"],
  ["gesamthaft", "insgesamt"],
  ["vorbehältlich", "vorbehaltlich"],
  ["inskünftig", "künftig"],

  ...adjective("allfällig", "eventuell"),
  ...adjective("allfällig", "etwaig"),
  ...adjective("vorgängig", "vorherig").slice(1),
  ...adjective("hängig", "anhängig"),
  ...adjective("beigezogen", "hinzugezogen"),

  ["beiziehen", "hinzuziehen"],
  ["beizuziehen", "hinzuzuziehen"],
  ["sistieren", "aussetzen"],
  ["sistiert", "ausgesetzt"],
  ...verb("entlöhn", "entlohn"),
  ...verb("parkier", "park"),

  ...person("Gesuchsteller", "Antragsteller"),
  ...person("Bezüger", "Empfänger"),
  ["Konsumenten", "Verbraucher"],
  ["Konsumentin", "Verbraucherin"],
  ["Konsumentinnen", "Verbraucherinnen"],

  ...feminine("Bewilligung", "Genehmigung"),
  ...feminine("Aufenthaltsbewilligung", "Aufenthaltsgenehmigung"),
  ...feminine("Baubewilligung", "Baugenehmigung"),
  ...feminine("Vernehmlassung", "Anhörung"),
  ...feminine("Betreibung", "Zwangsvollstreckung"),
  ...feminine("Sistierung", "Aussetzung"),
  ...feminine("Ausschaffung", "Abschiebung"),
  ...feminine("Entlöhnung", "Entlohnung"),
  ...inflect("Einvernahme", "Vernehmung", ["", "n"], ["", "en"]),
  ...inflect("Busse", "Geldbuße", ["", "n"]),
  ...inflect("Busse", "Geldstrafe", ["", "n"]),
  ...inflect("Nationalstrasse", "Autobahn", ["", "n"], ["", "en"]),
  ["Amtsdauer", "Amtszeit"],
  ["Vorkehren", "Vorkehrungen"],
  ["Traktanden", "Tagesordnungspunkte"],
  ["Traktandenliste", "Tagesordnung"],

  ...neuterOrMasculine("Altersjahr", "Lebensjahr"),
  ...neuterOrMasculine("Motorfahrzeug", "Kraftfahrzeug"),
  ...inflect("Führerausweis", "Führerschein", ["", "es", "e", "en"], ["", "s", "e", "en"]),
  ...inflect("Fahrzeugausweis", "Fahrzeugschein", ["", "es", "e", "en"], ["", "s", "e", "en"]),
  ...inflect("Departement", "Ministeri", ["", "s", "es", "e", "en"], ["um", "ums", "ums", "en", "en"]),
  ...inflect("Voranschlag", "Haushaltsplan", ["", "s", "es"]),
  ...inflect("Spit", "Krankenh", ["al", "als", "äler", "älern"], ["aus", "auses", "äuser", "äusern"]),
  ["Zivilstand", "Familienstand"],
  ["Zivilstandsamt", "Standesamt"],

  // "Entscheiden" is left out, since it is also the verb.
  ...inflect("Entscheid", "Beschl", ["", "s", "es", "e"], ["uss", "usses", "usses", "üsse"]),

  // These change the gender, so in the singular an article before them no longer fits.
  ...inflect("Entscheid", "Entscheidung", ["", "s", "es", "e"], ["", "", "", "en"]),
  ...inflect("Gesuch", "Antr", ["", "s", "es", "e", "en"], ["ag", "ags", "ages", "äge", "ägen"]),
  ...inflect("Einsprache", "Einspr", ["", "n"], ["uch", "üche"]),
  ...inflect("Unterbr", "Unterbrechung", ["uch", "uchs", "üche", "üchen"], ["", "", "en", "en"]),
];
