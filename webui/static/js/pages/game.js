import { byId, show } from "../dom.js";
import { openGame } from "../game/screen.js";
import { notice } from "../messages.js";

try {
  await openGame(byId("game").dataset.id);
} catch (error) {
  if (typeof error.code !== "string") throw error;
  show(byId("save-trouble"), notice("bad", "This game did not open", error.message));
}
