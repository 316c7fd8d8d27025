// The four actions, in the server's order.
export const [UP, DOWN, LEFT, RIGHT] = [0, 1, 2, 3];
export const NAMES = ["up", "down", "left", "right"];
export const STEPS = [[0, -1], [0, 1], [-1, 0], [1, 0]];
export const DEGREES = [0, 180, 270, 90];
