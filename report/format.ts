export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

export const formatScore = (score: number) => score.toFixed(1);

export const signed = (value: number) => `${value < 0 ? "−" : "+"}${formatScore(Math.abs(value))}`;

export const formatInterval = ([low, high]: [number, number]) => `${formatScore(low)}–${formatScore(high)}`;

/** Rounded, except that 0.0496 must not read as 0.050. */
export const formatP = (p: number) =>
  p < 0.001 ? "p < 0.001" : `p = ${(p < 0.05 ? Math.min(p, 0.049) : p).toFixed(3)}`;

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(whole / unit)) as [number, number, number];
  if (minutes === 0) return `${whole} s`;
  if (hours === 0) return `${minutes} min ${whole % 60} s`;
  return days === 0 ? `${hours} h ${minutes % 60} min` : `${days} d ${hours % 24} h`;
}
