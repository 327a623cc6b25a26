export const config: { csrf: string; largest_mb: number } = JSON.parse(
  document.getElementById("config")?.textContent ?? "{}",
);
