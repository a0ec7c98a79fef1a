// The two notes that identify an executable: Go's build ID, and that of ELF. Both are linked blank and filled in afterwards.

import { createHash } from "node:crypto";
import { asmText } from "../backend/emit/spelling.ts";
import type { ElfFile } from "./elf.ts";

export interface BuildIds {
  /** Null for a hash of the contents, and empty for none. */
  readonly buildId: string | null;
  /** `gobuildid`, `none`, or `0x` and its bytes. */
  readonly systemBuildId: string;
}

const goNote = { section: ".note.go.buildid", type: 4, blank: "-".repeat(41) };
const systemNote = { section: ".note.gnu.build-id", size: 20 };
/** Before its contents a note has three words and its owner's name, which here takes one more. */
const noteHeading = 16;

export function goNoteAssembly({ buildId }: BuildIds): string {
  const id = buildId ?? goNote.blank;
  const heading = `\t.long 4,${Buffer.byteLength(id)},${goNote.type}\n\t.ascii "Go\\0\\0"`;
  return id === ""
    ? ""
    : `\t.section ${goNote.section},"a",%note\n\t.balign 4\n${heading}\n\t.ascii ${asmText(id)}\n\t.balign 4\n`;
}

/** For the linker's --build-id. */
export function systemIdStyle({ buildId, systemBuildId }: BuildIds): string {
  if (systemBuildId !== "gobuildid") return systemBuildId;
  return buildId === "" ? "none" : `0x${"00".repeat(systemNote.size)}`;
}

export function fillInBuildIds(elf: ElfFile, { buildId, systemBuildId }: BuildIds): void {
  if (buildId === "") return;
  const digest = createHash("sha256")
    .update(buildId ?? elf.bytes)
    .digest();
  const id = digest.toString("base64url");
  if (buildId === null) elf.section(goNote.section)?.bytes.write(`${id.slice(0, 20)}/${id.slice(20, 40)}`, noteHeading);
  const note = elf.section(systemNote.section)?.bytes.subarray(noteHeading);
  // A flag for the system's linker may have asked for an ID of its own.
  if (systemBuildId === "gobuildid" && note?.every((byte) => byte === 0)) digest.copy(note);
}
