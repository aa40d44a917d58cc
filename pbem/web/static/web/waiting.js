import { pageData } from "./dom.js";
import { watchForNews } from "./news.js";

watchForNews(pageData("page"));
