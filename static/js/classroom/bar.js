// The row above the drawing: the class's code for late joiners, and the question that is being asked.

import { effect } from "@preact/signals-core";
import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { mounted } from "../base/reactive.js";
import { send } from "../room/connection.js";
import { ownRoom } from "../room/own.js";
import { notation, part } from "../room/state.js";
import { drawer } from "../views/drawer.js";
import { iconButton } from "../views/widgets.js";
import { aid, answerForm, feedback } from "./answering.js";
import { givens } from "./givens.js";
import { solution, totals, usualMistakes } from "./results.js";
import { classIsOn, practise, toggleAsking, toggleClassPanel } from "./teacher.js";
import { prompt } from "./wording.js";

/** @import { Conduct, Practice, Question } from "../protocol.d.ts" */

/**
 * @param {Conduct["type"]} type
 * @param {string} label
 */
const conduct = (type, label) => html`<button @click=${() => send({ type })}>${label}</button>`;

const close = () => iconButton("close", t("Close the question"), () => send({ type: "withdraw" }));

const code = () =>
  html`<button class="code" title=${t("How to join")} @click=${toggleClassPanel}>${
    t("Code")
  } <b>${ownRoom.value.key}</b></button>`;

const askButton = () =>
  html`<button aria-expanded=${drawer.value?.name === "ask"} @click=${toggleAsking}>${
    t("Ask a question")
  }</button>`;

export function bar() {
  const question = part("question").value;
  if (question) return question.practice ? practising(question, question.practice) : asking(question);
  if (!classIsOn.value) return "";
  return html`
    <section class="teaching" aria-label=${t("Class")}>
      <div class="row">
        ${code()}
        <span class="grow">${t("Pupils: {count}", { count: part("classroom").value.pupils })}</span>
        ${askButton()}
      </div>
    </section>
  `;
}

/** @param {Question} question */
function asking(question) {
  const { stage, choices } = question;
  const { on, pupils, answered } = part("classroom").value;
  const count = t("{count} of {all} have answered", { count: answered, all: Math.max(answered, pupils) });
  const tooFew = on && stage !== "open" && answered > 0 && !question.totals;
  const offered = stage !== "revealed" && !question.totals && choices.length
    ? html`<ul class="chips">${choices.map(({ name }) => html`<li>${t(name)}</li>`)}</ul>`
    : "";
  const round = stage === "open"
    ? conduct("collect", t("Show totals"))
    : conduct("another_round", t("Another round"));
  return html`<section class="teaching question ${aid(question)}" aria-label=${t("Question")}>
    <div class="row">
      ${solution(question)} ${prompt(question)}
      ${on ? html`<div class="attendance">${code()}<span role="status">${count}</span></div>` : ""}
      <div class="actions">
        ${on ? round : ""}
        <button class="primary" @click=${() =>
    stage === "revealed" ? toggleAsking() : send({ type: "reveal" })}>${
    stage === "revealed" ? t("Next question") : t("Reveal")
  }</button>
        ${close()}
      </div>
    </div>
    ${offered} ${totals(question) || usualMistakes(question)}
    ${tooFew ? html`<p class="muted">${t("Totals are shown from five answers upward.")}</p>` : ""}
  </section>`;
}

/** @param {HTMLElement} button */
const takeFocus = (button) => effect(() => button.focus());

/**
 * @param {Question} question
 * @param {Practice} practice
 */
function practising(question, { values, link }) {
  const place = values.findIndex((value) => JSON.stringify(value) === JSON.stringify(question.value)) + 1;
  const open = question.stage === "open";
  const next = html`<button class="primary" ${mounted(takeFocus)} @click=${practise}>${
    place < values.length ? t("Next question") : t("Fresh numbers")
  }</button>`;
  return html`
    <section class="teaching question ${aid(question)}" aria-label=${t("Practice")}>
      <div class="row">
          ${open ? "" : solution(question)} ${prompt(question)} ${open ? answerForm(question) : ""}
          <div class="actions">${open ? conduct("reveal", t("Reveal")) : next} ${close()}</div>
        </div>
      <div class="row">
        <div class="grow">${feedback(question)}</div>
        <span class="muted">${t("Question {number} of {count}", {
          number: place,
          count: values.length,
        })}</span>
        <a href="./?practice&notation=${notation.value}#x=${link}" target="_blank">${t(
          "Link for homework",
        )}</a>
      </div>
      ${givens(question, false)}
    </section>
  `;
}
