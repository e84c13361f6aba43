import { experiment, read, split } from "kunar";

export const planOf = (body) => experiment("trial", body).plan();
export const namesOf = (body) => planOf(body).steps.map(({ name }) => name);
export const stepOf = (plan, name) => plan.steps.find((step) => step.name === name);

export const corpus = (name = "urdu", source = "ur", target = "en") => read(`${name}.*`, { name, source, target });
export const splits = (...names) => split(corpus(...names), { dev: 10, test: 10 });
