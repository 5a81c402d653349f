// The way to the live camera from a page that came over plain HTTP, where browsers have none.

import { secureUrl } from "../camera.js";
import { button, html, openDialog } from "../dom.js";

/** `path` is the table's page. `instead(path)` goes on with a photo after each move. */
export function openSecureWay(path, instead = () => {}) {
  const dialog = openDialog("One step first",
    html("p", {}, "A browser gives its camera only to a secure page. The host's computer has one, but the browser does not know that computer, and will warn you."),
    html("ol", {},
      html("li", {}, "Tap ", html("strong", {}, "Advanced"), ", or on an iPhone ", html("strong", {}, "Show Details"), "."),
      html("li", {}, "Tap ", html("strong", {}, "Proceed"), ", or ", html("strong", {}, "visit this website"), "."),
      html("li", {}, "Allow the camera.")),
    html("a", { class: "button primary large", href: secureUrl(`${path}#camera`) }, "Open the secure page"),
    button("A photo after each move instead", () => instead(path, dialog.close())));
}
