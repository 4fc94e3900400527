// The address holds all that is shown, so that Back, reload and bookmarks restore it:
// #level=2&q=rpl&suspects=3&open=community-14&open.members=2
// `open` is the panel's subject, and a key that starts with "open." belongs to that subject.

export const address = () => new URLSearchParams(location.hash.slice(1));

// Notes a change that is already shown, such as a list's page, without a step in the history.
export function remember(key, value) {
  const state = address();
  if (value) state.set(key, value);
  else state.delete(key);
  history.replaceState(history.state, "", `#${state}`);
  dispatchEvent(new Event("remembered"));
}

// Goes to another level or subject. The lists behind the panel keep their places.
export function go(changes) {
  const state = address();
  for (const key of [...state.keys()]) if (key.startsWith("open")) state.delete(key);
  for (const [key, value] of new URLSearchParams(changes)) state.set(key, value);
  location.hash = state;
}
