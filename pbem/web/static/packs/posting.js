// Sends JSON to the site from a pack's pages.

/** Returns the answer, or else gives the reason to `complain` and returns null. */
export async function post(url, body, complain) {
  const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  try {
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    const answer = await response.json();
    if (response.ok) return answer;
    complain(answer.error);
  } catch {
    complain("The site did not take that. Your work is still here: sign in again in another tab, and try once more.");
  }
  return null;
}
