// One line on a terminal that says what a long build is doing. Short builds, pipes and files get nothing.

const quietMilliseconds = 1000;

export class Progress {
  private readonly started = performance.now();
  private enabled = false;
  private shown = false;

  enable(): void {
    this.enabled = process.stderr.isTTY && process.env.TERM !== "dumb";
  }

  show(text: string): void {
    if (!this.enabled || performance.now() - this.started < quietMilliseconds) return;
    process.stderr.write(`\r${text.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    this.shown = true;
  }

  clear(): void {
    if (this.shown) process.stderr.write("\r\x1b[K");
    this.shown = false;
  }
}
