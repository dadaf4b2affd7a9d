// The start is typed in the organiser's own zone, whose offset on that day only the browser knows.

const start = document.getElementById("start");

document.getElementById("start-zone").textContent = Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
start.form.addEventListener("formdata", ({ formData }) => {
  if (start.value) formData.set("utc_offset", -new Date(start.value).getTimezoneOffset());
});
