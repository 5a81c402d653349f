// Between a flat board and its picture.

/** Maps (x, y) in a `size` square onto the quadrilateral `corners`, clockwise from (0, 0). */
export function perspective(corners, size) {
  const [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] = corners;
  const [sx, sy] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (sx * (y3 - y2) - (x3 - x2) * sy) / area;
  const h = ((x1 - x2) * sy - sx * (y1 - y2)) / area;
  const [a, b] = [x1 - x0 + g * x1, x3 - x0 + h * x3];
  const [d, e] = [y1 - y0 + g * y1, y3 - y0 + h * y3];
  return {
    /** The length of one unit in the picture, on average. */
    unit: Math.sqrt(Math.abs((x2 - x0) * (y3 - y1) - (x3 - x1) * (y2 - y0)) / 2) / size,
    project(x, y) {
      const [u, v] = [x / size, y / size];
      const w = g * u + h * v + 1;
      return [(a * u + b * v + x0) / w, (d * u + e * v + y0) / w];
    },
    unproject(x, y) {
      const [p, q, r, s] = [a - g * x, b - h * x, d - g * y, e - h * y];
      const scale = size / (p * s - q * r);
      return [((x - x0) * s - q * (y - y0)) * scale, (p * (y - y0) - (x - x0) * r) * scale];
    },
  };
}

/** The board seen square on, one unit a cell. */
export const FLAT = { unit: 1, project: (x, y) => [x, y], unproject: (x, y) => [x, y] };

/** Whether the corners go clockwise round a shape with no dent, as a board's must. */
export const isConvex = (corners) =>
  corners.every(([x, y], index) => {
    const [[x1, y1], [x2, y2]] = [corners[(index + 1) % 4], corners[(index + 2) % 4]];
    return (x1 - x) * (y2 - y1) - (y1 - y) * (x2 - x1) > 0;
  });

/** An SVG viewBox round `points`. */
export function boxAround(points, margin) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top].join(" ");
}

/** Where a pointer event lies in an SVG element's own coordinates. */
export function pointIn(element, event) {
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM().inverse());
  return [point.x, point.y];
}
