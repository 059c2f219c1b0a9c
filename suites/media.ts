export { SQUARE_PNG } from "../src/scripting.js";

/** A quarter of a second of silence: 8 kHz, 16 bits, mono. */
export function silentWav(): string {
  const sampleBytes = 4000;
  const wav = Buffer.alloc(44 + sampleBytes);
  wav.write("RIFF....WAVEfmt ");
  wav.write("data", 36);
  const fields = { 4: 36 + sampleBytes, 16: 16, 20: 0x1_0001, 24: 8000, 28: 16_000, 32: 0x10_0002, 40: sampleBytes };
  for (const [offset, value] of Object.entries(fields)) wav.writeUInt32LE(value, Number(offset));
  return wav.toString("base64");
}

/** A grey square of 16 pixels. All its blocks are flat, so each Huffman table needs one code, and the scan is zeros. */
export function greyJpeg(): string {
  const segment = (marker: number, ...body: number[]): number[] => [0xff, marker, 0, body.length + 2, ...body];
  const times = (count: number, byte: number): number[] => Array(count).fill(byte);
  const channels = [1, 2, 3];
  return Buffer.from([
    ...[0xff, 0xd8],
    ...segment(0xe0, ...Buffer.from("JFIF\0"), 1, 1, 0, 0, 1, 0, 1, 0, 0),
    ...segment(0xdb, 0, ...times(64, 1)),
    ...segment(0xc0, 8, 0, 16, 0, 16, 3, ...channels.flatMap((id) => [id, 0x11, 0])),
    ...[0x00, 0x10].flatMap((table) => segment(0xc4, table, 1, ...times(16, 0))),
    ...segment(0xda, 3, ...channels.flatMap((id) => [id, 0]), 0, 63, 0),
    ...times(3, 0),
    ...[0xff, 0xd9],
  ]).toString("base64");
}

/** A page that shows one word. Its second line is no UTF-8, as in most PDFs. */
export function onePagePdf(word: string): string {
  const drawing = `BT /F 12 Tf 20 20 Td (${word}) Tj ET`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 50]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
    `<</Length ${drawing.length}>>\nstream\n${drawing}\nendstream`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  ];
  let body = "%PDF-1.4\n%\xe2\xe3\xcf\xd3\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + trailer, "latin1").toString("base64");
}
