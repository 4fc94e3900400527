// The address holds all that is shown, so that Back, reload and bookmarks restore it:
// #level=2&q=rpl&suspects=3&open=community-14&open.members=2
// `open` is the panel's subject, and a key that starts with "open." belongs to that subject.

export const address = (url = location) => new URLSearchParams(new URL(url).hash.slice(1));

// What the page behind the panel shows.
export const overviewOf = (url) => Object.fromEntries([...address(url)].filter(([key]) => !key.startsWith("open")));

// Notes a change that is already shown, such as a list's page, without a step in the history.
export function remember(key, value) {
  const state = address();
  if (value) state.set(key, value);
  else state.delete(key);
  history.replaceState(history.state, "", `#${state}`);
}
