// What the page knows beside its lanes: facts, tables and types as JSON, and then the rows' names.
#pragma once

#include <string>
#include <vector>

#include "export/html/bytes.h"
#include "export/html/detail.h"
#include "export/html/styles.h"
#include "export/html/traffic.h"
#include "io/findings.h"
#include "model/trace.h"
#include "report/table.h"

namespace extrae::exporters::html {

class Outline {
 public:
  // The page repeats the findings, since it is often read by someone who never saw them.
  Outline(const model::Header& header, std::string title, std::vector<report::Table> tables,
          const io::Findings& findings);

  void write(const Styles& styles, const Census& census, const Detail& detail, Bytes& bytes) const;

 private:
  struct CutTable {
    report::Table table;
    size_t all_rows;
  };

  const model::Header& header_;
  std::string title_;
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
  std::vector<CutTable> tables_;
  Traffic traffic_;
};

}  // namespace extrae::exporters::html
