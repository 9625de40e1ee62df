/** What each route takes and answers, read from its own schemas. These are types alone, so no schema reaches the browser. */
import type { ROUTES } from "@/app/api/v1/routes";

type Routes = { [Path in keyof typeof ROUTES]: Awaited<ReturnType<(typeof ROUTES)[Path]>> };

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
export type Param = string | number | boolean | null | undefined;

export type RouteWith<M extends Method> = { [R in keyof Routes]: M extends keyof Routes[R] ? R : never }[keyof Routes];

type TypeOf<R extends keyof Routes, M extends Method, Part extends string> =
  Routes[R] extends Record<M, { types?: Record<Part, infer T> }> ? T : never;

export type UploadRoute = {
  [R in RouteWith<"POST">]: TypeOf<R, "POST", "accepts"> extends "upload" ? R : never;
}[RouteWith<"POST">];

export type AnswerOf<R extends keyof Routes, M extends Method = "GET"> = TypeOf<R, M, "answer">;

type AsParams<Query> = { [Name in keyof Query]?: Name extends "where" | "limits" ? Record<string, Param> : Param };
/** Values come from the address, where anyone can type them, so it is the server that checks them. */
export type QueryOf<R extends keyof Routes, M extends Method = "GET"> = AsParams<TypeOf<R, M, "query">>;

/** Likewise a form gives any text, or none for a field left blank. */
type FromForm<T> = T extends string
  ? string
  : T extends object
    ? { [Name in keyof T]: FromForm<T[Name]> | undefined }
    : T;
export type BodyOf<R extends keyof Routes, M extends Method> =
  TypeOf<R, M, "accepts"> extends "text" ? string : FromForm<TypeOf<R, M, "body">>;

type NamesIn<R> = R extends `${string}{${infer Name}}${infer Rest}` ? Name | NamesIn<Rest> : never;
export type PathOf<R> = [NamesIn<R>] extends [never] ? { path?: never } : { path: Record<NamesIn<R>, string> };

/** TypeScript finds an unknown name in a literal, but not in a spread or a variable. This finds those too. */
type Exactly<Given, Wanted> = string extends keyof Given
  ? Given
  : Given & Record<Exclude<keyof Given, keyof Wanted>, never>;

export type Target<R extends keyof Routes, M extends Method, Query> = PathOf<R> & {
  query?: Exactly<Query, QueryOf<R, M>>;
};

export type Content<R extends keyof Routes, M extends Method, Body> =
  BodyOf<R, M> extends undefined
    ? { body?: never }
    : { body: Body extends string ? Body : Exactly<Body, BodyOf<R, M>> };

/** The last argument, which may be left out where nothing in it is required. */
export type Last<Options> = Record<never, never> extends Options ? [options?: Options] : [options: Options];
