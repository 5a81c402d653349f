import { byId } from "../dom.js";
import { openGame } from "../game/screen.js";
import { loading } from "../messages.js";

await loading(() => openGame(byId("game").dataset.id));
