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
