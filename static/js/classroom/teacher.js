export const classButton = () => "";
export const teachingItems = () => "";
export const teachingBar = () => "";
export function startTeaching() {}
