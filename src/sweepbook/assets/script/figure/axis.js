// Axes: the map between data and places on a panel. model/scales.py and draw/scene.py have the same.

/** @import {AxisData, LayoutData} from "./types.js" */

export class Axis {
  /** @param {AxisData} data */
  constructor(data) {
    this.data = data;
    this.isLog = data.scale === "log";
    this.isLinear = data.scale === "linear";
    this.start = data.start;
    this.span = data.end - data.start;
  }

  /** A number in drawn coordinates; NaN if it has no place. @param {number} value */
  drawn(value) {
    if (this.isLinear) return value;
    if (this.isLog) return value > 0 ? Math.log10(value) : Number.NaN;
    return Math.sign(value) * Math.log10(1 + (9 * Math.abs(value)) / this.data.threshold);
  }

  /** How far along the axis a number lies, from 0 to 1. @param {number} value */
  share(value) {
    return (this.drawn(value) - this.start) / this.span;
  }

  /** The number that lies so far along the axis. @param {number} share */
  at(share) {
    const drawn = this.start + share * this.span;
    if (this.isLinear) return drawn;
    return this.isLog ? 10 ** drawn : (Math.sign(drawn) * (10 ** Math.abs(drawn) - 1) * this.data.threshold) / 9;
  }
}

/** @typedef {{x: Axis, y: Axis, z?: Axis, stops?: string[]}} Axes */

/** @param {LayoutData} layout @returns {Axes} */
export const axesOf = ({ x, y, z }) => ({ x: new Axis(x), y: new Axis(y), z: z && new Axis(z), stops: z?.stops });

const UNIT = new Axis({ scale: "linear", threshold: 1, start: 0, end: 1, ticks: [], title: "", label: "", unit: "", categories: [] });
/** The axes of a swatch. @type {Axes} */
export const UNIT_AXES = { x: UNIT, y: UNIT };
