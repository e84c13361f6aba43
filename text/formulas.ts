/** An apostrophe disarms a spreadsheet's formula, also after ";", which ends a cell in some locales. */
export const disarmFormulas = (text: string) => text.replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
