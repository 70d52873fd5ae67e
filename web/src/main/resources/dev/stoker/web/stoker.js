"use strict";

// This runs before the page is painted, so that it never shows in the wrong theme.
const root = document.documentElement;
if (localStorage.getItem("theme")) root.dataset.theme = localStorage.getItem("theme");

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

function showLost(lost) {
  document.getElementById("lost").hidden = !lost;
}

// Appends what the log gains, always as text, and loads the page again once its command has ended.
async function follow(log) {
  const mostCharacters = 1_000_000;
  let end = Number(log.dataset.end);
  let shown = log.textContent.length;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 500));
    const answer = await fetch(`${log.dataset.follow}${end < 0 ? "" : `?after=${end}`}`).catch(() => null);
    showLost(!answer?.ok);
    if (!answer?.ok) continue;
    if (answer.headers.get("Log-Running") === "false") return location.reload();
    const text = await answer.text();
    const atBottom = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    if (end < 0) log.append("\n[…]\n");
    if (text) log.append(text);
    for (shown += text.length; shown > mostCharacters; log.firstChild.remove()) {
      shown -= log.firstChild.textContent.length;
    }
    if (atBottom) log.scrollTop = log.scrollHeight;
    end = Number(answer.headers.get("Log-End"));
    // A log that grows faster than it can be read is followed at its end.
    if (Number(answer.headers.get("Log-Size")) - end > mostCharacters) end = -1;
  }
}

function showFieldsOfType(form) {
  for (const part of form.querySelectorAll("[data-for]")) {
    part.hidden = !part.dataset.for.split(" ").includes(form.elements.type.value);
    for (const field of part.querySelectorAll("input, textarea")) field.disabled = part.hidden;
  }
}

function markChosen() {
  for (const link of document.querySelectorAll(".graph a[href]")) {
    link.classList.toggle("chosen", link.getAttribute("href") === location.hash);
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
}

addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme").addEventListener("click", switchTheme);
  const log = document.getElementById("log");
  if (log?.dataset.atEnd === "true") log.scrollTop = log.scrollHeight;
  if (log?.dataset.follow) follow(log);
  const entry = document.getElementById("entry");
  if (entry) {
    showFieldsOfType(entry);
    entry.elements.type.addEventListener("change", () => showFieldsOfType(entry));
  }
  markChosen();
});
addEventListener("hashchange", markChosen);
addEventListener("click", (event) => closeMenus(event.target));
addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

// A second click must not start a second run.
addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) event.preventDefault();
  else if (form.method === "post") form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

// A part that refreshes itself waits while nobody looks, and while text in it is selected or it is scrolled sideways.
addEventListener("htmx:beforeRequest", (event) => {
  const part = event.detail.elt;
  const selected = !getSelection().isCollapsed && part.contains(getSelection().anchorNode);
  const scrolled = [...part.querySelectorAll(".scroll")].some((each) => each.scrollLeft > 0);
  const repeats = part.getAttribute("hx-trigger")?.startsWith("every");
  if (repeats && (document.hidden || selected || scrolled)) event.preventDefault();
});
addEventListener("htmx:afterRequest", (event) => showLost(!event.detail.successful));
