/** Says that something went wrong, until it is clicked or the next request succeeds. */
export function report(message) {
  const trouble = document.querySelector("#trouble");
  trouble.textContent = message;
  trouble.hidden = !message;
}

export const UNREACHABLE = "studyapp can’t be reached. Is it still running?";
