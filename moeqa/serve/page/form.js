// Chooses the reviews that the answer box asks about: a stored product's, or pasted ones.

import { splitReviews } from "./paste.js";

const PRODUCTS_AT_ONCE = 8;
const PREVIEWED = 100;
const byId = (id) => document.getElementById(id);
const [box, search, matches] = ["box", "product", "matches"].map(byId);
const isPasting = () => byId("paste").checked;
const pastedReviews = () => splitReviews(byId("reviews").value, byId("splitting").value);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
let chosen = null;
let found = [];
let latestSearch = 0;
let searching;
let searchFault = null;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

async function send(path, body) {
  try {
    return await box.send(path, body);
  } catch (error) {
    if (error.code !== 401) throw error;
    byId("token-field").hidden = false;
    throw new Error(byId("token").value.trim() ? "That token is not right." : "Enter the access token first.");
  }
}

function choose(product) {
  chosen = product;
  box.setAttribute("product", (!isPasting() && product?.product_id) || "");
}

function pick(product) {
  const { product_id: id, name } = product;
  latestSearch += 1;
  search.value = name && name !== id ? `${name} (${id})` : id;
  showMatches([], 0, "");
  choose(product);
}

function productRow(product) {
  const { product_id: id, name, reviews } = product;
  const facts = element("span", "quiet", ` ${id} · ${count(reviews, "review")}`);
  const button = element("button", "", element("span", "", name ?? id), facts);
  button.addEventListener("click", () => {
    pick(product);
    const field = box.shadowRoot.querySelector("input");
    field.focus();
    field.select();
  });
  return element("li", "", button);
}

function showMatches(products, total, note) {
  found = products;
  matches.replaceChildren(...products.map(productRow));
  byId("found").textContent = note;
  byId("more").hidden = products.length >= total;
  byId("search-again").hidden = true;
}

async function findProducts(shown = []) {
  const turn = ++latestSearch;
  const query = new URLSearchParams({ q: search.value, limit: PRODUCTS_AT_ONCE, offset: shown.length });
  try {
    const { store, products, total } = (await send(`products?${query}`)).reply;
    if (turn !== latestSearch) return;
    searchFault = null;
    if (!store) {
      byId("paste").checked = byId("sources").hidden = true;
      showSource();
    }
    const all = [...shown, ...products];
    const part = all.length < total ? `${all.length} of ` : "";
    showMatches(all, total, total ? part + count(total, "product") : "No product matches.");
    if (shown.length) matches.children[shown.length]?.firstChild.focus();
  } catch (error) {
    if (turn !== latestSearch) return;
    searchFault = error.code ? new Error("The products could not be loaded.") : error;
    showMatches([], 0, searchFault.message);
    byId("search-again").hidden = !error.code;
  }
}

function showSplit() {
  const reviews = pastedReviews();
  const first = reviews.length > PREVIEWED ? `; the first ${PREVIEWED} are below` : "";
  byId("split").hidden = !byId("reviews").value.trim();
  byId("split-count").textContent = `Read as ${count(reviews.length, "review")}${first}`;
  byId("split-reviews").replaceChildren(...reviews.slice(0, PREVIEWED).map(({ text }) => element("li", "", text)));
  box.clear();
}

function showSource() {
  byId("store-field").hidden = isPasting();
  byId("paste-field").hidden = !isPasting();
  choose(chosen);
}

// A header holds bytes, so a token goes as UTF-8.
function useToken() {
  const token = String.fromCharCode(...new TextEncoder().encode(byId("token").value.trim()));
  box.headers = token ? { Authorization: `Bearer ${token}` } : {};
  box.clear();
  searching = findProducts();
}

box.timeout = 60000; // pasted reviews have yet to be encoded
box.request = async (question) => {
  if (isPasting()) {
    const reviews = pastedReviews();
    if (!reviews.length) throw new Error("Paste some reviews first.");
    return send("predictions/moeqa", { question, reviews, top_k: 12 });
  }
  await searching;
  const product = chosen ?? found.find((own) => found.length === 1 || own.product_id === search.value.trim());
  if (!product) throw searchFault ?? new Error("Pick a product first.");
  return send("predictions/moeqa", { question, product_id: product.product_id, top_k: 12 });
};

byId("sources").addEventListener("change", showSource);
byId("token").addEventListener("change", useToken);
byId("reviews").addEventListener("input", showSplit);
byId("splitting").addEventListener("change", showSplit);
byId("more").addEventListener("click", () => findProducts(found));
byId("search-again").addEventListener("click", () => findProducts());
search.addEventListener("input", () => {
  choose(null);
  searching = findProducts();
});
showSource();
showSplit();
useToken();
