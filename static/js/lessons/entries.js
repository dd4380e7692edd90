export const presentingItems = () => "";
export const lessonBar = () => "";
export function startLessons() {}
