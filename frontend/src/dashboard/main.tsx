import "./dashboard.css";

// An address that is shared names only the filters in force.
document.querySelector("form.find")?.addEventListener("formdata", (event) => {
  const { formData } = event as FormDataEvent;
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
