import { api, apiUrl } from "../api.js";
import { button, byId, html, show } from "../dom.js";
import { reporting, timeOf } from "../messages.js";

async function showInvitation(method) {
  const { url, ends_at: endsAt } = await api(method, "/invitation");
  byId("join-url").textContent = url;
  byId("qr").src = apiUrl(`/invitation.svg?${Date.now()}`);
  show(byId("renew"),
    html("p", { class: "quiet small" }, `It lets phones in until ${timeOf(endsAt)}. A new code shuts out every phone until it scans again.`),
    button("Make a new code", reporting(() => showInvitation("POST"))));
}

if (byId("qr")) await reporting(showInvitation)("GET");
