/** The last part of a path of any system, or of a URL. */
export const fileName = (path: string) => path.split(/[\\/]/).at(-1) ?? '';
