export { align, alternate, asDocuments, documents } from "../steps/documents.ts";
export { overlap, sharingWords } from "../steps/loanwords.ts";
