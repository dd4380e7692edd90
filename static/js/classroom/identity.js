// All that a class knows of a pupil: a random token, by which an answer is known again after a reload.

import { remembered } from "../base/reactive.js";
import { newToken } from "../room/own.js";

const token = remembered(localStorage, "pupil", newToken());

export const hello = () => /** @type {const} */ ({ type: "follow", pupil: token.value });

/** @param {string} code */
export const isCode = (code) => /^[A-Z2-9]{6}$/.test(code);
