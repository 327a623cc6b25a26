import "./integration.css";
