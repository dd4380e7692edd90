// The controls that a link hides, as in ?hide=examples,setup. files.css hides what carries their `data-control`.

/** @typedef {"examples" | "setup" | "edit" | "restart" | "play" | "pace" | "class" | "files" | "menu"} Control */

export const hidden = new URLSearchParams(location.search).get("hide")?.split(",") ?? [];

/** @param {Control} [control] */
export const isHidden = (control) => hidden.some((name) => name === control);
