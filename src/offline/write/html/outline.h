// What the page knows beside its lanes: facts, tables and types as JSON, and then the rows' names.
#pragma once

#include <string>
#include <vector>

#include "offline/analyse/tables/table.h"
#include "offline/io/findings.h"
#include "offline/model/trace.h"
#include "offline/write/html/bytes.h"
#include "offline/write/html/detail.h"
#include "offline/write/html/styles.h"
#include "offline/write/html/traffic.h"

namespace extrae::writers::html {

class Outline {
 public:
  static constexpr size_t kMostRows = 2000;  // of a table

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

}  // namespace extrae::writers::html
