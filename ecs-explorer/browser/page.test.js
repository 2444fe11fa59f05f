// Drives the page in Chromium, against the `explorer` example. `.ci/explorer` runs this, and sets the two variables.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const { CHROMIUM, EXPLORER_EXAMPLE } = process.env;

let folder, game, address, browser, page;
const pageErrors = [];

async function startGame() {
  game = spawn(join(folder, "explorer"), { stdio: ["ignore", "ignore", "pipe"] });
  const [line] = await once(createInterface(game.stderr), "line");
  return line.replace("explorer: ", "");
}

async function stopGame() {
  if (game?.kill()) await once(game, "exit");
}

const get = async (route) => (await fetch(`${address}api/${route}`)).json();
const post = (route, body = {}) => fetch(`${address}api/${route}`, { method: "POST", body: JSON.stringify(body) });
const valueAt = async (query) => (await get(`value?${query}`)).value;

const open = (selection) => page.goto(`${address}#${selection}`);
const labelled = (label) => page.getByLabel(label, { exact: true });
const field = (label) => labelled(label).and(page.locator("input"));
const button = (name) => page.getByRole("button", { name, exact: true });
const sees = (text, within = page) => within.getByText(text).first().waitFor();

async function type(label, text) {
  await field(label).fill(text);
  await page.keyboard.press("Enter");
}

/** Waits until `read` gives `expected`. */
async function becomes(read, expected) {
  for (let tries = 0; tries < 300 && (await read()) !== expected; tries++) await sleep(50);
  assert.equal(await read(), expected);
}

before(async () => {
  // A copy, since the token is kept beside the program.
  folder = await mkdtemp(join(tmpdir(), "ecs-explorer-"));
  await copyFile(EXPLORER_EXAMPLE, join(folder, "explorer"));
  address = await startGame();
  browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => pageErrors.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security") && pageErrors.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address) || pageErrors.push(`asked for ${request.url()}`));
});

afterEach(() => assert.deepEqual(pageErrors.splice(0), []));

after(async () => {
  await browser?.close();
  await stopGame();
  await rm(folder, { recursive: true, force: true });
});

test("it is live, and what is being typed outlasts the refreshes", async () => {
  await open("entity=3v1");
  await labelled("Position.x").fill("12");
  const y = await labelled("Position.y").inputValue();
  await becomes(async () => (await labelled("Position.y").inputValue()) !== y, true);
  assert.equal(await labelled("Position.x").inputValue(), "12");
  await page.keyboard.press("Escape");
  await button("Pause").click();
  await sees("Paused");
  // The other tests go on from one moment, however long this one has taken: by day, with the first bees hatched.
  assert.equal((await post("rewind", { frame: 25 })).status, 200);
});

test("the keyboard narrows the list and selects, and the URL brings that back", async () => {
  await open("");
  await page.keyboard.press("/");
  await page.keyboard.type("Hive");
  await sees("3 listed");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.waitForURL(/match=Hive&entity=1v1/);
  await page.reload();
  await sees("Barn hive", labelled("Entity"));
  await labelled("Matcher").fill("Hive, Bee");
  await sees("No entity matches.");
  await labelled("Matcher").fill("Hiev");
  await sees("did you mean Hive");
});

test("the tree opens, and links are followed both ways", async () => {
  await open("tree=1");
  await labelled("Children of 0v1").click();
  await page.locator(".branch a").first().click();
  await labelled("Links to").getByText("Oak hive").first().click();
  await sees("ChildOf.0", labelled("Linked from"));
  assert.match(page.url(), /entity=0v1/);
});

test("a field is edited, and a refusal stands beside it", async () => {
  await open("entity=0v1");
  await type("Hive.hatched", "-1");
  await sees("cannot set", page.locator(".field", { has: labelled("Hive.hatched") }));
  await type("Hive.hatched", "41");
  await becomes(() => valueAt("entity=0v1&path=Hive.hatched"), 41);
  await page.getByRole("alert").waitFor({ state: "detached" });
});

test("a name is text, never markup", async () => {
  const markup = '<img src="x" onerror="alert(1)"><b>bold</b>';
  await open("entity=2v1");
  await type("Name", markup);
  await sees(markup, labelled("Entities"));
  assert.equal(await page.locator("main img, main b").count(), 0);
});

test("a template is spawned, its components are changed, and it is despawned", async () => {
  await open("");
  await labelled("Template").selectOption("flower");
  await button("Spawn").click();
  await sees("Clover", labelled("Entity"));
  const entity = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("entity");
  const component = async (name) => (await get(`entity?entity=${entity}`)).components.find((it) => it.name === name);
  await labelled("Component to add").fill("Wings");
  await type("Its value", '{"speed": 3}');
  await becomes(() => labelled("Wings.speed").inputValue(), "3.0");
  await labelled("Wings enabled").click();
  await becomes(async () => (await component("Wings")).enabled, false);
  await labelled("Remove Position").click();
  await sees("requires", labelled("Position"));
  await labelled("Remove Wings").click();
  await becomes(() => component("Wings"), undefined);
  await button("Despawn").click();
  await sees(entity, labelled("Entity").getByRole("alert"));
});

test("a resource keeps every digit, and a state is entered", async () => {
  await open("view=resources&resource=Dice");
  await type("Dice", "18446744073709551557");
  await becomes(async () => (await get("resource?name=Dice")).fields[0].json, "18446744073709551557");
  await page.getByRole("link", { name: "Sky" }).click();
  await type("Sky", "Night");
  await becomes(() => labelled("Sky").inputValue(), '"Day"');
  await button("Frame").click();
  await becomes(() => labelled("Sky").inputValue(), '"Night"');
});

test("the schedule shows what a system borrows, holds it off, and steps", async () => {
  await open("view=schedule");
  await page.getByRole("link", { name: "forage" }).click();
  await sees("Flower", labelled("System"));
  await labelled("Run choose").click();
  await becomes(async () => (await get("schedule")).systems.find((it) => it.name === "choose").enabled, false);
  await page.keyboard.press("s");
  await sees("First, after (commands)");
  await page.keyboard.press("s");
  await sees("just ran", page.getByRole("row", { name: "fly" }));
});

test("warnings, failures and a missing history are shown", async () => {
  // The meadow has none of these, so they are added to its answers.
  const amend = (pattern, change) =>
    page.route(pattern, async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({ json: { ...json, ...change(json) } });
    });
  const failures = [{ frame: 7, system: "fly", message: "`fly` has lost its way" }];
  await amend(/api\/schedule/, () => ({ warnings: ["`age` never runs"], failures }));
  await amend(/api\/status/, ({ history }) => ({ history: { ...history, error: "`Socket` is not `Clone`" } }));
  await sees("failed", page.getByRole("row", { name: "fly" }));
  await sees("frame 7 fly has lost its way");
  await sees("age never runs");
  await sees("No history: Socket is not Clone");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("the types have doc comments and a graph", async () => {
  await page.keyboard.press("4");
  await page.locator(".graph a", { hasText: "Wings" }).click();
  await sees("Flies to its goal", labelled("Rules"));
  assert.ok((await page.locator(".edge title").allTextContents()).includes("Bee requires Wings"));
});

test("a watch pauses at the system that writes, and plots", async () => {
  await post("set", { entity: "0v1", path: "Hive.honey", value: 5 });
  await open("entity=0v1");
  await labelled("Watch Hive.honey").click();
  await page.getByLabel("Pause on change").click();
  await becomes(async () => (await get("watches")).watches[0].pause, true);
  await post("system", { system: "forage", enabled: false });
  await button("Resume").click();
  await sees("watch: Last, after feed");
  await sees("5.0 → 4.75", labelled("Watches").getByRole("row", { name: "feed" }));
  await post("step", { by: "frame" });
  await post("step", { by: "frame" });
  await labelled("Hive.honey in each frame").waitFor();
});

test("the timeline goes back, lists the frame's changes, and resumes from there", async () => {
  await labelled("Timeline").fill("3");
  await sees("Changed in frame 3");
  await sees("Flower.nectar", labelled("Changes"));
  await becomes(() => field("Hive.honey").inputValue(), "40.0");
  await page.keyboard.press(",");
  await sees("Changed in frame 2");
  await page.keyboard.press(".");
  await becomes(async () => (await get("status")).history.last, 3);
});

test("it follows the system's theme, can be switched, and fits the window", async () => {
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await ground(), light);
  await labelled("Switch between light and dark").click();
  assert.equal(await ground(), light);
  const size = await page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]);
  assert.deepEqual(size, [1280, 720]);
});

test("it says when the game has stopped, and reconnects when it starts again", async () => {
  await stopGame();
  await sees("The game has stopped");
  assert.equal(await startGame(), address);
  await sees("Live");
  await sees("Oak hive", labelled("Entity"));
});
