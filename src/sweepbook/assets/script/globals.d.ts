// What the scripts find on the page without importing it.

declare var Plotly: any;
/** What the script `page` offers to the scripts that it loads. */
declare var sweepbook: any;
