/** For a colour or a facet, where a blank would bring back the usual choice. */
export const NONE = "none";
