export const SEARCH_INPUT = {
  autoFocus: true,
  maxLength: 600,
  placeholder: "Find a build, model, test or run…",
  className: "block h-12 w-full bg-transparent px-4 text-[15px] outline-none placeholder:text-muted",
};
