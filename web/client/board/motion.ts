// The timing of one move. With reduced motion nothing moves, but each wave still stands for a moment.

export class Motion {
  isCancelled = false;
  private readonly waiting = new Set<() => void>();

  pause(milliseconds: number): Promise<void> {
    if (this.isCancelled) return Promise.resolve();
    return new Promise((resolve) => {
      this.waiting.add(resolve);
      setTimeout(resolve, milliseconds);
    });
  }

  async animate(element: Element, frames: Keyframe[], duration: number, easing = "ease-out") {
    if (this.isCancelled || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const animation = element.animate(frames, { duration, easing, fill: "forwards" });
    await this.pause(duration);
    animation.cancel();
  }

  cancel(): void {
    this.isCancelled = true;
    for (const resolve of this.waiting) resolve();
  }
}
