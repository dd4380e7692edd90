export const fileItems = () => "";
export const tableButtons = () => "";
export function startFiles() {}
