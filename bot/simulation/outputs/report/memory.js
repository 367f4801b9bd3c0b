"use strict";

// The filters and marks are kept with the page's entry in the browser's history. They are back
// after a reload or a visit elsewhere, and go when the tab is closed.
// A report that is written again under the same name has other rows, and so starts afresh.
const reportId = document.body.dataset.id;
const remembered = () => (history.state?.reportId === reportId ? history.state : { reportId });
const recall = (name) => remembered()[name] ?? {};
const remember = (name, value) => history.replaceState({ ...remembered(), [name]: value }, "");
