// The timing of one move. With reduced motion nothing moves, but each wave still stands for a moment.

export class Motion {
  isCancelled = false;
  private isHurried = false;
  private readonly waiting = new Set<() => void>();

  pause(milliseconds: number): Promise<void> {
    if (this.isHurried) return Promise.resolve();
    return new Promise((resolve) => {
      this.waiting.add(resolve);
      setTimeout(resolve, milliseconds);
    });
  }

  async animate(element: Element, frames: Keyframe[], duration: number, easing = "ease-out") {
    if (this.isHurried || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const animation = element.animate(frames, { duration, easing, fill: "forwards" });
    await this.pause(duration);
    animation.cancel();
  }

  hurry(): void {
    this.isHurried = true;
    for (const resolve of this.waiting) resolve();
  }

  cancel(): void {
    this.isCancelled = true;
    this.hurry();
  }
}
