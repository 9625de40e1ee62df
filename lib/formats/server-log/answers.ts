const UVICORN = /"POST \/(?:v1\/|generate|invocations)\S* HTTP\/[\d.]+\\?" (\d)\d\d/;
/** Dynamo's fields, as `name=value` or in JSON. */
const DYNAMO = /^(?=.*\bmethod\W{1,3}POST)(?=.*\buri\W{1,3}\/v1\/).*?\bstatus\W{1,3}(\d)\d\d\b/;

/** The first digit of the status in an access line. Health probes do not count: a wedged server still answers them. */
export function answerIn(text: string): string | undefined {
  // llama.cpp logs no access lines, but says when a slot has finished a request.
  if (text.includes("| stop processing: ")) return "2";
  return (UVICORN.exec(text) ?? (text.includes("http response sent") ? DYNAMO.exec(text) : null))?.[1];
}
