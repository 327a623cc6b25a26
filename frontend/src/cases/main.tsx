import "./cases.css";
import { render } from "preact";
import { followUploads } from "./queue";
import { followTheForm } from "./results";
import { takeDrops, Uploads } from "./Uploads";

followTheForm();
const place = document.getElementById("uploads");
if (place) {
  render(<Uploads />, place);
  takeDrops();
  followUploads();
}
