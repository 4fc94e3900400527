// Reads what packing.py has written.

function inflate(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

function numbers(planes, [start, length, width, offset, scale]) {
  const values = new Array(length);
  for (let i = 0; i < length; i++) {
    let code = 0;
    for (let byte = width - 1; byte >= 0; byte--) code = 256 * code + planes[start + byte * length + i];
    values[i] = code ? (code + offset) / scale : null;
  }
  return values;
}

export async function unpack(text) {
  const [json, bytes] = text.split(" ").map(inflate);
  const planes = new Uint8Array(await bytes.arrayBuffer());
  return JSON.parse(await json.text(), (_, value) => (value?.packed ? numbers(planes, value.packed) : value));
}
